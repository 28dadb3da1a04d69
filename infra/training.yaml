AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: pagepith's scheduled retraining, and the gate that its models must pass.

Parameters:
  ServiceName: {Type: String}
  CoreLayer: {Type: String}
  TrainingBucket: {Type: String}
  ModelsBucket: {Type: String}
  AlarmTopic: {Type: String}
  Schedule: {Type: String}
  InstanceType: {Type: String}
  Image: {Type: String}
  Hyperparameters: {Type: String}
  MaxSeconds: {Type: Number}
  LogRetentionDays: {Type: Number}
  KmsKeyArn: {Type: String}
  KeyPolicy: {Type: String}
  VpcSubnetIds: {Type: String}
  VpcSecurityGroupIds: {Type: String}
  NetworkPolicy: {Type: String}

Conditions:
  HasImage: !Not [!Equals [!Ref Image, ""]]
  HasKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  HasVpc: !Not [!Equals [!Ref VpcSubnetIds, ""]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [x86_64]
    MemorySize: 1769
    Layers: [!Ref CoreLayer]
    VpcConfig: !If
      - HasVpc
      - {SubnetIds: !Split [",", !Ref VpcSubnetIds], SecurityGroupIds: !Split [",", !Ref VpcSecurityGroupIds]}
      - !Ref AWS::NoValue
    Environment:
      Variables:
        ORT_DISABLE_TELEMETRY: "1"
        OPENBLAS_NUM_THREADS: "1"
        POWERTOOLS_SERVICE_NAME: !Ref ServiceName
        POWERTOOLS_METRICS_NAMESPACE: pagepith

Resources:
  # Read by the launch function and by `pagepith sagemaker submit`, so that both start the same job.
  JobSettings:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Value: !Sub
        - >-
          {"schema_version": 1, "name_prefix": "${ServiceName}", "bucket": "${TrainingBucket}",
          "role_arn": "${JobRole.Arn}", "image": "${JobImage}", "instance_type": "${InstanceType}",
          "max_seconds": ${MaxSeconds}, "hyperparameters": ${Hyperparameters}, "kms_key_arn": "${KmsKeyArn}",
          "subnet_ids": "${VpcSubnetIds}", "security_group_ids": "${VpcSecurityGroupIds}"}
        - JobImage: !If
            - HasImage
            - !Ref Image
            - !Sub 763104351884.dkr.ecr.${AWS::Region}.${AWS::URLSuffix}/pytorch:2.13-cu133-amzn2023-sagemaker

  # The job can neither read the gate's pages nor write to the model bucket.
  JobRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: sagemaker.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: job
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:ListBucket, s3:GetBucketLocation]
                Resource: !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/code/*
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/corpus/*
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/corrections/*
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/model-labelled/*
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/holdout.json
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
                Resource:
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/checkpoints/*
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/jobs/*
              - Effect: Allow
                Action: [logs:CreateLogGroup, logs:CreateLogStream, logs:DescribeLogStreams, logs:PutLogEvents]
                Resource: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:/aws/sagemaker/TrainingJobs*
              - Effect: Allow
                Action: [ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
                Resource: !Sub arn:${AWS::Partition}:ecr:${AWS::Region}:*:repository/*
              - Effect: Allow
                Action: ecr:GetAuthorizationToken
                Resource: "*"
              - Effect: Allow
                Action: cloudwatch:PutMetricData
                Resource: "*"
                Condition: {StringLike: {cloudwatch:namespace: /aws/sagemaker/*}}
              - !If
                - HasKey
                - Effect: Allow
                  Action: [kms:Encrypt, kms:Decrypt, kms:GenerateDataKey, kms:DescribeKey]
                  Resource: !Ref KmsKeyArn
                - !Ref AWS::NoValue
              # What SageMaker asks of the role of a job in a VPC.
              - !If
                - HasVpc
                - Effect: Allow
                  Action:
                    - ec2:CreateNetworkInterface
                    - ec2:CreateNetworkInterfacePermission
                    - ec2:DeleteNetworkInterface
                    - ec2:DeleteNetworkInterfacePermission
                    - ec2:DescribeNetworkInterfaces
                    - ec2:DescribeVpcs
                    - ec2:DescribeDhcpOptions
                    - ec2:DescribeSubnets
                    - ec2:DescribeSecurityGroups
                  Resource: "*"
                - !Ref AWS::NoValue

  LaunchFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: ../functions
      Handler: functions.launch.app.handler
      Role: !GetAtt LaunchRole.Arn
      Timeout: 300
      LoggingConfig: {LogGroup: !Ref LaunchLogs}
      Environment:
        Variables:
          JOB_SETTINGS: !Ref JobSettings
      Events:
        Timer:
          Type: ScheduleV2
          Properties:
            OmitName: true  # SAM's own choice would be the same in every stack.
            ScheduleExpression: !Ref Schedule
            Input: '{"scheduled_time": "<aws.scheduler.scheduled-time>"}'

  LaunchRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      ManagedPolicyArns: !If [HasVpc, [!Ref NetworkPolicy], !Ref AWS::NoValue]
      Policies:
        - PolicyName: launch
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt LaunchLogs.Arn
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${JobSettings}
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}
              - Effect: Allow
                Action: [sagemaker:CreateTrainingJob, sagemaker:DescribeTrainingJob]
                Resource: !Sub arn:${AWS::Partition}:sagemaker:${AWS::Region}:${AWS::AccountId}:training-job/${ServiceName}-*
              - Effect: Allow
                Action: sagemaker:ListTrainingJobs
                Resource: "*"
              - Effect: Allow
                Action: iam:PassRole
                Resource: !GetAtt JobRole.Arn
                Condition: {StringEquals: {iam:PassedToService: sagemaker.amazonaws.com}}

  LaunchLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

  PromoteFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: ../functions
      Handler: functions.promote.app.handler
      Role: !GetAtt PromoteRole.Arn
      Timeout: 900
      LoggingConfig: {LogGroup: !Ref PromoteLogs}
      Environment:
        Variables:
          TRAINING_BUCKET: !Ref TrainingBucket
          MODELS_BUCKET: !Ref ModelsBucket
          MAX_TYPE_DROP: "0.02"
          MAX_LATENCY_RATIO: "1.5"
      Events:
        JobEnded:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.sagemaker]
              detail-type: [SageMaker Training Job State Change]
              detail:
                TrainingJobStatus: [Completed, Failed, Stopped]
                TrainingJobName: [{prefix: !Sub "${ServiceName}-train-"}]

  PromoteRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      ManagedPolicyArns:
        - !If [HasKey, !Ref KeyPolicy, !Ref AWS::NoValue]
        - !If [HasVpc, !Ref NetworkPolicy, !Ref AWS::NoValue]
      Policies:
        - PolicyName: promote
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt PromoteLogs.Arn
              - Effect: Allow
                Action: sagemaker:DescribeTrainingJob
                Resource: !Sub arn:${AWS::Partition}:sagemaker:${AWS::Region}:${AWS::AccountId}:training-job/${ServiceName}-*
              - Effect: Allow
                Action: s3:ListBucket
                Resource:
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}
                  - !Sub arn:${AWS::Partition}:s3:::${ModelsBucket}
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/holdout.json
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/holdout/*
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/jobs/*
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub arn:${AWS::Partition}:s3:::${TrainingBucket}/reports/*
                  - !Sub arn:${AWS::Partition}:s3:::${ModelsBucket}/bundles/*
                  - !Sub arn:${AWS::Partition}:s3:::${ModelsBucket}/current.json

  PromoteLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

  RetrainingAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A training job failed or could not start, or the gate refused its model. See reports/.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      EvaluationPeriods: 1
      Metrics:
        - {Id: total, Expression: "SUM(METRICS())"}
        - Id: refused
          ReturnData: false
          MetricStat:
            Metric: {Namespace: pagepith, MetricName: RetrainingProblems, Dimensions: [{Name: service, Value: !Ref ServiceName}]}
            Period: 300
            Stat: Sum
        - Id: launch
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref LaunchFunction}]}
            Period: 300
            Stat: Sum
        - Id: promote
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref PromoteFunction}]}
            Period: 300
            Stat: Sum

Outputs:
  JobSettings: {Value: !Ref JobSettings}
